# A deployment for every flow. `fieldmarks serve` registers them; for a team's own server, use
# `prefect deploy --all` (docs/prefect.md).
name: fieldmarks

# Workers run the installed package, so there is no code to pull.
pull: []

definitions:
  pool: &pool
    name: fieldmarks

deployments:
  - name: tag
    entrypoint: fieldmarks.flows.tag_users.tag_users
    work_pool: *pool
  - name: daily-refresh
    entrypoint: fieldmarks.flows.refresh.refresh
    work_pool: *pool
    schedules:
      - { cron: "0 3 * * *", timezone: UTC }
  - name: import
    entrypoint: fieldmarks.flows.import_tweets.import_tweets
    work_pool: *pool
  - name: unimport
    entrypoint: fieldmarks.flows.unimport.unimport
    work_pool: *pool
  - name: fetch
    entrypoint: fieldmarks.flows.fetch_tweets.fetch_tweets
    work_pool: *pool
  - name: forget
    entrypoint: fieldmarks.flows.forget.forget
    work_pool: *pool
  - name: crowd-import
    entrypoint: fieldmarks.flows.import_crowd.import_crowd
    work_pool: *pool
  - name: crowd-aggregate
    entrypoint: fieldmarks.flows.aggregate_crowd.aggregate_crowd
    work_pool: *pool
  - name: crowd-study
    entrypoint: fieldmarks.flows.study_workers.study_workers
    work_pool: *pool
  - name: ner-train
    entrypoint: fieldmarks.flows.train_recogniser.train_recogniser
    work_pool: *pool
  - name: ner-use
    entrypoint: fieldmarks.flows.use_recogniser.use_recogniser
    work_pool: *pool
  - name: ner-extract
    entrypoint: fieldmarks.flows.extract_entities.extract_entities
    work_pool: *pool
  - name: ner-curve
    entrypoint: fieldmarks.flows.study_learning_curve.study_learning_curve
    work_pool: *pool
  - name: weekly-retraining
    entrypoint: fieldmarks.flows.retrain_recogniser.retrain_recogniser
    work_pool: *pool
    schedules:
      - { cron: "0 4 * * 0", timezone: UTC }
  - name: crowd-loop
    entrypoint: fieldmarks.flows.continue_labelling.continue_labelling
    work_pool: *pool
    schedules:
      - { cron: "30 * * * *", timezone: UTC }
