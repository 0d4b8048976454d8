@"%~dp0evals.cmd" viewer %*
