@"%~dp0evals.cmd" audit %*
