cli_sources = files(
  'main.c',
  'messages.c',
  'options.c',
)
