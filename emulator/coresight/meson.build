emulator_sources += files(
  'board.c',
  'control.c',
  'formatter.c',
  'memory.c',
  'model_catu.c',
  'model_etm3.c',
  'model_etm4.c',
  'model_etr.c',
  'model_links.c',
  'soc.c',
)
