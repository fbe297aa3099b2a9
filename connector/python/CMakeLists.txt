install(DIRECTORY dayu DESTINATION lib/dayu/python PATTERN __pycache__ EXCLUDE)
