# Makes the folder $2 a Git repository of the project at $1, as its work tree is now.
set -euo pipefail
mkdir -p "$2"
(cd "$1" && tar -c --exclude=./build --exclude=./.git .) | tar -x -C "$2"
git -C "$2" init -q
git -C "$2" add .
git -C "$2" -c user.name=test -c user.email=test@example.com commit -qm snapshot
