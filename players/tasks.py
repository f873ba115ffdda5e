from celery import shared_task
from django.core import mail


# smtplib's errors are all OSErrors. It tries again after 15 seconds, and for a quarter of an hour in all.
@shared_task(name="players.send_mail", autoretry_for=(OSError,), max_retries=6, retry_backoff=15, retry_jitter=False)
def send_mail(to: str, subject: str, body: str) -> None:
    mail.send_mail(subject, body, None, [to])
