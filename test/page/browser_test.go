//go:build e2e

// Package page drives the suite page and the results page in a real Chromium.
package page

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tab is one tab of a browser. Whatever it logs or fetches fails the test, unless it is expected.
type tab struct {
	t     *testing.T
	ctx   context.Context
	close func()

	mutex sync.Mutex
	// server is the one origin that the tab may talk to.
	server   string
	requests int
	problems []string
}

// newBrowser starts Chromium with an empty profile.
func newBrowser(t *testing.T) context.Context {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium, from PATH or $CHROMIUM: %v", err)
	}
	return ctx
}

func openTab(browser context.Context, t *testing.T, address string) *tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(browser)
	p := &tab{t: t, ctx: ctx, close: cancel}
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "http" {
		p.server = "http://" + parsed.Host + "/"
	}
	p.do(chromedp.EmulateViewport(1280, 800))
	p.check(chromedp.Listen(ctx, p.observe))
	t.Cleanup(func() {
		for _, problem := range p.takeProblems() {
			t.Error(problem)
		}
	})
	p.do(chromedp.Navigate(address), chromedp.WaitReady("main h1"))
	p.until(p.sawRequests, func() string { return "the page's own request went unseen, and so would any other" })
	return p
}

func (p *tab) observe(event any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch event := event.(type) {
	case *runtime.EventConsoleAPICalled:
		for _, argument := range event.Args {
			p.problems = append(p.problems, fmt.Sprintf("console: %s %s", argument.Value, argument.Description))
		}
	case *runtime.EventExceptionThrown:
		p.problems = append(p.problems, "exception: "+event.ExceptionDetails.Exception.Description)
	case *log.EventEntryAdded:
		p.problems = append(p.problems, "log: "+event.Entry.Text)
	case *network.EventRequestWillBeSent:
		address := event.Request.URL
		p.requests++
		local := strings.HasPrefix(address, "file:") && event.Type == network.ResourceTypeDocument
		if !local && !strings.HasPrefix(address, "data:") && (p.server == "" || !strings.HasPrefix(address, p.server)) {
			p.problems = append(p.problems, "request: "+address)
		}
	}
}

func (p *tab) sawRequests() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.requests > 0
}

func (p *tab) takeProblems() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	problems := p.problems
	p.problems = nil
	return problems
}

func fileURL(path, hash string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String() + hash
}

func (p *tab) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	p.check(chromedp.Do(p.ctx, steps...))
}

// eval gives the value of a script, in which each %s stands for one of the values, as JSON.
func eval[T any](p *tab, script string, values ...any) T {
	p.t.Helper()
	quoted := make([]any, len(values))
	for i, value := range values {
		data, err := json.Marshal(value)
		p.check(err)
		quoted[i] = data
	}
	if len(values) > 0 {
		script = fmt.Sprintf(script, quoted...)
	}
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	p.check(err)
	return result
}

// visit goes to an address within the page, and waits until it has been drawn.
func (p *tab) visit(hash string) {
	p.t.Helper()
	eval[bool](p, `new Promise((done) => {
		if (location.hash === %[1]s) return done(true);
		addEventListener('hashchange', () => done(true), { once: true });
		location.hash = %[1]s;
	})`, hash)
}

// press types the keys. As on a real keyboard, a key whose press the page has taken types nothing.
func (p *tab) press(keys string) {
	p.t.Helper()
	for _, r := range keys {
		key := kb.Keys[r]
		for _, event := range []input.DispatchKeyEventParams{{Type: input.DispatchKeyEventTypeKeyDown, Text: key.Text}, {Type: input.DispatchKeyEventTypeKeyUp}} {
			event.Key, event.Code, event.WindowsVirtualKeyCode = key.Key, key.Code, key.Windows
			_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, event)
			p.check(err)
		}
	}
}

func (p *tab) text(selector string) string {
	p.t.Helper()
	return eval[string](p, `[...document.querySelectorAll(%s)].map((each) => each.textContent).join('\n')`, selector)
}

// until waits for a condition, and fails with what describe says if it does not come.
func (p *tab) until(condition func() bool, describe func() string) {
	p.t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatal(describe())
		}
	}
}

// shows waits until the selected elements hold each of the texts.
func (p *tab) shows(selector string, texts ...string) {
	p.t.Helper()
	for _, want := range texts {
		p.until(func() bool { return strings.Contains(p.text(selector), want) },
			func() string { return fmt.Sprintf("%s lacks %q; it reads:\n%.2000s", selector, want, p.text(selector)) })
	}
}

func (p *tab) lacks(selector, text string) {
	p.t.Helper()
	if strings.Contains(p.text(selector), text) {
		p.t.Errorf("%s holds %q", selector, text)
	}
}

// holds waits until a script is true.
func (p *tab) holds(script string) {
	p.t.Helper()
	p.until(func() bool { return eval[bool](p, script) }, func() string { return "never true: " + script })
}

// click presses the mouse on the first selected element that has the text.
func (p *tab) click(selector, text string) {
	p.t.Helper()
	at := p.locate(selector, text)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p *tab) doubleClick(selector, text string) {
	p.t.Helper()
	at := p.locate(selector, text)
	p.do(chromedp.MouseClickXY(at[0], at[1]), chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
}

func (p *tab) locate(selector, text string) [2]float64 {
	p.t.Helper()
	return eval[[2]float64](p, `(() => {
		const target = [...document.querySelectorAll(%s)].find((each) => each.textContent.includes(%s));
		target.scrollIntoView({ block: 'center' });
		const { x, y, width, height } = target.getClientRects()[0];
		return [x + width / 2, y + height / 2];
	})()`, selector, text)
}

func (p *tab) appear(width int64, scheme string) {
	p.t.Helper()
	p.do(chromedp.EmulateViewport(width, 800))
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	p.check(err)
}

// title is empty while the tab is between two documents.
func (p *tab) title() string {
	title, _ := chromedp.Run(p.ctx, chromedp.Title())
	return title
}
