backend_sources += files('other.c')
