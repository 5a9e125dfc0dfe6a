cli_sources = files(
  'info.c',
  'main.c',
  'messages.c',
  'options.c',
  'quoting.c',
)
