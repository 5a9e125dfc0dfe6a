events_sources += files(
  'choose.c',
  'constructors.c',
)
