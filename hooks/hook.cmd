@rem 2>/dev/null; exec "$CLAUDE_PLUGIN_ROOT/bin/evals" hook # sh stops at this line, and cmd takes it for a remark
@rem Claude Code runs hooks in sh or, on Windows without Git Bash, in PowerShell. Both run this file with a dot.
@"%~dp0..\bin\evals.cmd" hook
