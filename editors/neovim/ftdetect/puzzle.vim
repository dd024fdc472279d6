autocmd BufRead,BufNewFile *.puz setfiletype puzzle
