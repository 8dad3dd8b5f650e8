"""Spanish function words, in lower case and without accents. NLTK's own list would need a download."""

_BY_KIND = {
    "articles": "el la lo los las un una uno unos unas al del",
    "prepositions": "a ante con contra de desde durante en entre hacia hasta para por segun sin sobre tras",
    "conjunctions": "y e o u ni pero sino que porque pues si como cuando donde aunque mientras",
    "adverbs": "no ya muy mas menos tan tambien tampoco aqui ahi alli asi antes",
    "pronouns": """yo tu ella ello ellos ellas nosotros nosotras vosotros vosotras usted ustedes me te se nos os le les
        mi ti conmigo contigo quien quienes cual cuales algo alguien nada nadie""",
    "possessives": """mis tus su sus mio mia mios mias tuyo tuya tuyos tuyas suyo suya suyos suyas
        nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras""",
    "determiners": """este esta esto estos estas ese esa eso esos esas aquel aquella aquello aquellos aquellas
        otro otra otros otras todo toda todos todas mucho mucha muchos muchas poco poca pocos pocas tanto cada
        algun alguno alguna algunos algunas""",
    "ser": """ser soy eres es somos sois son era eras eramos eran fui fuiste fue fuimos fueron sere seras sera seremos
        seran seria serian sea seas seamos sean fuera fueran fuese sido siendo""",
    "estar": """estar estoy estamos estais estan estaba estabas estabamos estaban estuve estuvo estuvieron estare estara
        estaremos estaran estaria estes estemos esten estando""",
    "haber": """haber he has ha hemos habeis han hay habia habias habiamos habian hubo habra habran habria habrian
        haya hayas hayamos hayan hubiera hubieran hubiese habido habiendo""",
    "tener": """tener tengo tienes tiene tenemos teneis tienen tenia tenian tuve tuvo tuvieron tendra tendremos tendran
        tendria tenga tengas tengamos tengan tenido teniendo""",
}

STOP_WORDS = frozenset(word for words in _BY_KIND.values() for word in words.split())
