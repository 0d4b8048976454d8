echo ran >> runs.log
clerk-driver
