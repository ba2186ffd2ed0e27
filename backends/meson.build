backend_sources = files('unconfined/unconfined.c', 'unconfined/watch.c')
backend_dependencies = []

# The system call tables assume a 64-bit ABI with the common numbering.
linux = host_machine.system() == 'linux' and host_machine.cpu_family() in ['x86_64', 'aarch64', 'riscv64']
subdir(linux ? 'linux' : 'other')

backends = declare_dependency(
  link_with: static_library('backends', backend_sources, dependencies: [core, backend_dependencies]),
  dependencies: backend_dependencies,
)
if linux
  subdir('linux/filter')
endif
