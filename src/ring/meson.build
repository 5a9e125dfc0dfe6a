events_sources += files(
  'aux.c',
  'aux_writer.c',
  'ring.c',
  'writer.c',
)
