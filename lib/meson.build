core_sources = files(
  'caller.c',
  'claims.c',
  'command.c',
  'document.c',
  'environment.c',
  'error.c',
  'executor.c',
  'file.c',
  'fingerprint.c',
  'git.c',
  'guarantee.c',
  'hide.c',
  'keys.c',
  'memory.c',
  'names.c',
  'path.c',
  'policy.c',
  'profile.c',
  'report.c',
  'rules.c',
)

core = declare_dependency(
  link_with: static_library(
    'core',
    core_sources,
    builtin_profiles,
    include_directories: top,
    dependencies: [jansson, libmd],
  ),
  include_directories: top,
  dependencies: [jansson, libmd],
)
