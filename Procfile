release: reprobot migrate
web: gunicorn --config python:bot.web.gunicorn_config "bot.web.app:create_app()"
worker: reprobot worker
