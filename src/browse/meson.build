analysis_sources += files(
  'browser.c',
  'canvas.c',
  'draw.c',
  'keys.c',
  'live.c',
  'outline.c',
  'pages.c',
)
