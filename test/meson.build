subdir('fixtures')
subdir('unit')
subdir('bench')
