cmd_sources = files(
  'explain.c',
  'failure.c',
  'flags.c',
  'json.c',
  'main.c',
  'request.c',
  'run.c',
  'shorthands.c',
  'table.c',
  'text.c',
)
