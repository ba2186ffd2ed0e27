filters = files('none.c')
if meson.can_run_host_binaries()
  precompile = executable('precompile', 'precompile.c', filters, dependencies: [backends, core])
  filters = custom_target(output: 'precompiled.c', command: precompile, capture: true)
endif
backends = declare_dependency(sources: filters, dependencies: backends)
