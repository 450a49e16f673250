# A merge-request gate for GitLab. Copy this job into your project's .gitlab-ci.yml.
#
# Set these under Settings > CI/CD > Variables, masked but not protected, since protected
# variables do not reach the pipelines of feature branches:
#   VOUCH_PACKAGE       required: Vouch's tarball or git URL, in any form that "npm install" takes
#   VOUCH_GITLAB_TOKEN  for the note: a project access token with the api scope and the Reporter role
#   OPENAI_API_KEY, OPENAI_BASE_URL and VOUCH_MODEL, or DEEPSEEK_API_KEY, for a model to review too

variables:
  VOUCH_SOURCE_BRANCHES: '/^feature\//'
  VOUCH_TARGET_BRANCH: master

vouch-review:
  stage: test
  image: node:22
  interruptible: true
  rules:
    - if: >-
        $CI_PIPELINE_SOURCE == "merge_request_event" &&
        $CI_MERGE_REQUEST_SOURCE_BRANCH_NAME =~ $VOUCH_SOURCE_BRANCHES &&
        $CI_MERGE_REQUEST_TARGET_BRANCH_NAME == $VOUCH_TARGET_BRANCH
  variables:
    GIT_DEPTH: "0"
  before_script:
    - npm install --prefix /tmp/vouch --no-audit --no-fund "${VOUCH_PACKAGE:?Set it to the tarball or git URL of Vouch}"
  script:
    - /tmp/vouch/node_modules/.bin/vouch review --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --out vouch-review
  artifacts:
    when: always
    paths:
      - vouch-review/
    reports:
      codequality: vouch-review/gl-code-quality-report.json
