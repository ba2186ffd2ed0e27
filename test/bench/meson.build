executable('interleave', 'interleave.c')
