#!/usr/bin/env bash
# Keeps an OpenSearch index in step with a table that has CHANGE_FEED=true, and searches it.
# Needs regiondb, curl and jq. The index has the table's name, in lower case.
set -euo pipefail

usage() {
  cat >&2 <<'END'
Usage: opensearch.sh URL STORE TABLE load               replace the index by the table's rows
       opensearch.sh URL STORE TABLE sync               send the changes since the last run
       opensearch.sh URL STORE TABLE search KEY WORDS   print the ten best rows; KEY is the
                                                        table's key column, of text or integers
END
  exit 2
}

[[ $# -ge 4 && $3 =~ ^[A-Za-z][A-Za-z0-9_.]*$ ]] || usage
url=${1%/} store=${2%/} table=$3
index=${table,,}
position_file=$store.$index.position
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# request METHOD PATH FILE
request() {
  curl --silent --show-error --fail-with-body --output "$work/answer" --request "$1" "$url/$2" \
    --header 'Content-Type: application/json' --data-binary "@$3" && return
  [[ ! -f $work/answer ]] || cat "$work/answer" >&2
  exit 1
}

# Sends what the command prints, and saves the position only once every item has succeeded.
deliver() {
  # Taken first, so that a write in between is at worst sent twice, and never missed.
  regiondb changes "$store" --position >"$work/position"
  "$@" --format bulk >"$work/requests"
  # A thousand requests a file, each "index" together with the document on its next line.
  awk -v folder="$work" '
    !document && count++ % 1000 == 0 { close(file); file = sprintf("%s/part%012d", folder, count) }
    { print > file; document = !document && /^[{]"index"/ }' "$work/requests"

  shopt -s nullglob
  for part in "$work"/part*; do
    request POST _bulk "$part"
    # 409 means that the index has this version or a later one.
    jq -c '.items[][] | select(.error and .status != 409)' "$work/answer" >"$work/failures"
    if [[ -s $work/failures ]]; then
      head -n 5 "$work/failures" >&2
      exit 1
    fi
  done
  request POST "$index/_refresh" /dev/null
  cp "$work/position" "$position_file.new"
  mv "$position_file.new" "$position_file"
}

load() {
  # Fails on a wrong store or table while the old index still stands.
  regiondb sql "$store" -c "SELECT * FROM $table LIMIT 0" >/dev/null
  rm -f "$position_file"
  request DELETE "$index?ignore_unavailable=true" /dev/null
  # Or text that looks like a date would fix its field's type.
  echo '{"mappings": {"date_detection": false}}' >"$work/settings"
  request PUT "$index" "$work/settings"
  deliver regiondb export "$store" "$table"
}

search() {
  jq -n --arg words "$2" \
    '{query: {multi_match: {query: $words, type: "cross_fields", operator: "and", lenient: true}}}' \
    >"$work/query"
  request POST "$index/_search" "$work/query"
  # The index may lag, so it gives only keys. An integer comes from _id, because jq would round it.
  jq -r --arg table "$table" --arg key "$1" --arg q "'" '
    def quoted($mark): $mark + (split($mark) | join($mark + $mark)) + $mark;
    .hits.hits[]
    | (if ._source[$key] | type == "number" then ._id | quoted($q) | "CAST(\(.) AS BIGINT)"
       else ._source[$key] | quoted($q) end) as $value
    | "SELECT * FROM \($table) WHERE \($key | quoted("\"")) = \($value);"' "$work/answer" |
    regiondb sql "$store" --format jsonl
}

case $4/$# in
  load/4) load ;;
  sync/4)
    after=$(<"$position_file")
    deliver regiondb changes "$store" --table "$table" --after "$after"
    ;;
  search/6) search "$5" "$6" ;;
  *) usage ;;
esac
