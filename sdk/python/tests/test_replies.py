def test_a_long_output_arrives_whole(shell):
    shell.exec("""yes 'wörld "1"' | head -n 30000; echo end""")
    assert shell.get_output() == 'wörld "1"\n' * 30000 + "end"
    assert shell.get_exit_code() == 0
