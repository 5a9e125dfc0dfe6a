analysis_sources += files(
  'opening.c',
  'rows.c',
  'stat.c',
  'usage.c',
)
