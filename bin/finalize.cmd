@"%~dp0evals.cmd" finalize %*
