@echo off
rem Starts the prebuilt binary, or EVALS_BINARY.
setlocal
set "EVALS_LAUNCHED=%~dp0..\libexec\windows-amd64\evals.exe"
if defined EVALS_BINARY set "EVALS_LAUNCHED=%EVALS_BINARY%"
"%EVALS_LAUNCHED%" %*
exit /b %ERRORLEVEL%
