@"%~dp0evals.cmd" publish %*
