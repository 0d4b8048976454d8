@"%~dp0evals.cmd" dedup %*
