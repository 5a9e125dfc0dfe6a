events_sources += files(
  'choose.c',
)
