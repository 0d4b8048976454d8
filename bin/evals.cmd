@echo off
rem Starts the prebuilt binary, or EVALS_BINARY.
setlocal
set "EVALS_LAUNCHED=%~dp0..\libexec\windows-amd64\evals.exe"
if defined EVALS_BINARY set "EVALS_LAUNCHED=%EVALS_BINARY%"
if not exist "%EVALS_LAUNCHED%" goto missing
"%EVALS_LAUNCHED%" %*
exit /b %ERRORLEVEL%

:missing
>&2 echo evals: "%EVALS_LAUNCHED%" is missing. Install the plugin again, or correct EVALS_BINARY.
exit /b 3
