cli_sources = files(
  'info.c',
  'main.c',
  'messages.c',
  'options.c',
  'record.c',
  'quoting.c',
)
