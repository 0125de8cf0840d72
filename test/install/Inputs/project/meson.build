project('answer', 'c')

answer = static_library('answer', '../../../Inputs/answer.c')
executable('print-answer', '../../../Inputs/print-answer.c', link_with: answer)
