from tweetcatd.cli import main

main(prog_name="tweetcatd")
