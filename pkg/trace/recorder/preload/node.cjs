// Loaded into each Node.js process under 'evals record'. When a client opens a connection to a model's API, this
// opens one to the recorder instead and names the host that the client asked for, to which the recorder passes it on.
// It sits below every SDK, HTTP library and mock, so it takes no part in choosing where a call goes.
"use strict";

const net = require("node:net");
const tls = require("node:tls");

const [port, token, captured, unreadable, ...variables] = (process.env.EVALS_RECORDER ?? "").split(" ");
const connect = tls.connect;

/**
 * Tells whether a host is a model's API: a well-known one, or one that the product has put in a base-URL variable.
 * @param {string} address host:port
 */
function isModelAPI(address) {
  return (
    new RegExp(captured).test(address) ||
    variables.some((name) => {
      const [, host, hostPort = "443"] = /^https:\/\/([^/:?]+)(?::(\d+))?/.exec(process.env[name] ?? "") ?? [];
      return `${host}:${hostPort}` === address;
    })
  );
}

/**
 * Tells whether the recorder can make the same connection. It cannot follow a tunnel or show a client's certificate.
 * @param {import("node:tls").ConnectionOptions} options
 */
function isPlain(options) {
  const { socket, path, ca, cert, pfx, secureContext, lookup, host, servername, ALPNProtocols: protocols } = options;
  const speaksHTTP1 = !Array.isArray(protocols) || protocols.some((name) => name === "http/1.1");
  return !(socket || path || ca || cert || pfx || secureContext || lookup) && (!servername || servername === host) && speaksHTTP1;
}

/** @param {any[]} args */
function connectThroughRecorder(...args) {
  const options = { port: args[0], host: args[1], ...args.find((arg) => typeof arg === "object") };
  const address = `${options.servername || options.host}:${options.port}`;
  const wanted = isModelAPI(address);
  if (!wanted || !isPlain(options)) {
    if (wanted || new RegExp(unreadable).test(address)) {
      net.connect(Number(port), "127.0.0.1").on("error", () => {}).end(`EVALS ${token} missed://${address}\n`);
    }
    return Reflect.apply(connect, tls, args);
  }
  const socket = net.connect({ port: Number(port), host: "127.0.0.1", noDelay: true, timeout: options.timeout });
  socket.write(`EVALS ${token} https://${address}\n`);
  socket.once("connect", () => socket.emit("secureConnect"));
  if (typeof args[args.length - 1] === "function") socket.once("secureConnect", args[args.length - 1]);
  return Object.assign(socket, { encrypted: true, authorized: true, getPeerCertificate: () => ({}), getProtocol: () => null, getCipher: () => null });
}

if (token) tls.connect = connectThroughRecorder;
