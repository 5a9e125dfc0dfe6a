events_sources += files(
  'arch.c',
  'arena.c',
  'array.c',
  'buffer.c',
  'error.c',
  'file.c',
  'options.c',
  'radix.c',
  'strpool.c',
  'table.c',
  'text.c',
  'utf16.c',
)
