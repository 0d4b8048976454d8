@"%~dp0evals.cmd" validate %*
