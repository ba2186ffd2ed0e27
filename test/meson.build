subdir('fixtures')
subdir('unit')
subdir('fuzz')
subdir('bench')
