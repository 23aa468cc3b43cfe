"""A limited child that says that it has started, and then nothing for a minute."""

import time

from funny.core import child, errors

if __name__ == "__main__":
    child.serve(lambda: (child.tell(started=True), time.sleep(60)), errors.LimitExceeded)
