events_sources += files(
  'aux.c',
  'ring.c',
)
