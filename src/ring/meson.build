events_sources += files(
  'ring.c',
)
