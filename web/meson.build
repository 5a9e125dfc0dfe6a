page_source = custom_target('page', output: 'page_text.c',
  input: ['page.html', 'page.css', 'data.js', 'model.js', 'dom.js', 'frames.js', 'flame.js',
          'timeline.js', 'functions.js', 'details.js', 'summary.js', 'main.js'],
  command: [find_program('python3'), files('embed.py'), '@OUTPUT@', '@INPUT@'])
