subdir('fixtures')
