#!/bin/sh
# From crowd labels to entities: sh examples/crowd.sh [WORKSPACE]
#
# The tweets and their labels are model-written, and the six workers are invented: five make
# simulated mistakes, and one marks nothing. Their offsets count emoji as a browser does.
set -e
here=$(dirname "$0")
export FIELDMARKS_WORKSPACE="${1:-crowd-example}"

fieldmarks crowd import "$here/crowd_labels.csv"
fieldmarks crowd import --gold "$here/crowd_gold.csv"
fieldmarks crowd aggregate
fieldmarks crowd workers

fieldmarks ner train
fieldmarks ner evaluate

fieldmarks import "$here/tweets.csv"
fieldmarks ner extract
fieldmarks sql "SELECT label, text, count(*) AS uses FROM entities GROUP BY ALL ORDER BY uses DESC, text"
