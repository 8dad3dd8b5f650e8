"""`tweetcatd demo`: the real daemon and the live page, on a cluster that lives inside this process."""
