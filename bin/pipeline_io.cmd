@"%~dp0evals.cmd" pipeline_io %*
