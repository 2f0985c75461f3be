"""Messages of the command line that name flags, functions or English headings, as the browser says them."""

from manille.reviews.sources import NO_HEADINGS, TABLE_OF_CALLS
from manille.text.language import marked
from manille.text.reading import IN_ANOTHER_LANGUAGE

FOR_THE_BROWSER = {
    IN_ANOTHER_LANGUAGE: marked("{cause} It reads in {language} ({other}): choose its suit letters, and try again."),
    NO_HEADINGS: marked("No column is headed as the calls and the cards. Head them 'calls' and 'tricks'."),
    TABLE_OF_CALLS: marked(
        "This is a table of hands and calls. Here you can review whole deals, with their calls and their tricks."
    ),
}
