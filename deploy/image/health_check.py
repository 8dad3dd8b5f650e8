"""The image's health check: exits with 0 if the daemon's loop is going round."""

import os
import sys
from http.client import HTTPConnection

port = int(os.environ["TWEETCAT_LISTEN"].rpartition(":")[2])
connection = HTTPConnection("127.0.0.1", port, timeout=5)
try:
    connection.request("GET", "/healthz")
    response = connection.getresponse()
except OSError as error:
    sys.exit(f"Nothing answers on port {port}: {error}")
print(response.read().decode())
sys.exit(response.status != 200)
