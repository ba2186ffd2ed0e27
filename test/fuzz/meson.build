# Never linked: this gives the targets warnings and an entry for the linter. ./run builds them.
static_library(
  'fuzz',
  'destinations.c',
  'dns.c',
  'hello.c',
  'profile.c',
  'proxy.c',
  'support.c',
  dependencies: core,
)
