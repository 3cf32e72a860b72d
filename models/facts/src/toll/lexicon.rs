//! The words that tolls are told in.

crate::lists! {
    /// English plurals in -s need no entry.
    pub PERSON = "person man woman child boy girl baby infant toddler kid minor teenager teen youth adult student son \
        daughter wife husband mother father brother sister grandmother grandfather granddaughter grandson uncle aunt \
        nephew niece cousin relative friend colleague neighbour neighbor member resident villager civilian citizen \
        national passenger driver rider pillion motorcyclist cyclist biker pedestrian pilot co-pilot conductor cleaner \
        helper worker labourer laborer employee engineer techie farmer teacher doctor nurse guard watchman soldier jawan \
        trooper officer official constable cop inspector major captain sailor firefighter militant terrorist rebel maoist \
        naxal attacker bomber assailant suspect commander leader journalist tourist pilgrim devotee victim occupant \
        owner trader vendor miner climber actor singer dancer protester bystander passerby passer-by patient \
        *-old *-in-law *-woman *-man policeman fisherman businessman gunman fireman serviceman policewoman \
        व्यक्ति शख्स आदमी युवक युवती महिला बच्चा बच्ची बालक बालिका किशोर किशोरी मासूम छात्र छात्रा चालक मजदूर कर्मचारी किसान जवान \
        सैनिक आतंकी पति पत्नी मां पिता बेटा बेटे बेटी पुत्र पुत्री भाई बहन वृद्ध बुजुर्ग \
        ব্যক্তি* যুবক* যুবতী* মহিলা* শিশু* কিশোর* বালক* বালিকা* ছাত্র* চালক* শ্রমিক* কর্মী* জওয়ান* জঙ্গি* যাত্রী* গ্রামবাসী* \
        বৃদ্ধ বৃদ্ধা* বৃদ্ধের নেতা* বাবা* মা মায়ের স্বামী* স্ত্রী* ছেলে* মেয়ে*";
    pub PEOPLE = "people men women children wives babies personnel troops crew staff others policemen fishermen gunmen \
        firemen servicemen businessmen tribesmen \
        लोग लोगों अन्य बच्चे यात्री नागरिक *कर्मी *कर्मियों *यों *कों *चों *नों *ओं *रों *जन জন জনের জনকে জনই মানুষ* লোক লোকের";
    pub PAIR = "couple parents twins duo दंपती दंपति দম্পতি*";
    /// What is counted in reports besides people. A plural in -s needs no entry.
    pub THING = "house home hut shop building storey floor room vehicle car bus buses truck lorry lorries van bike \
        motorcycle two-wheeler train coach coaches bogie boat ship plane aircraft helicopter flight tree village district \
        state province city cities town country countries area place family families school hospital road bridge bomb \
        blast explosion attack incident accident crash crashes mishap fire quake earthquake storm landslide shot round \
        bullet cattle animal cow goat sheep livestock elephant bird case team tender engine \
        घर घरों मकान मकानों गांव गांवों राज्यों जिलों वाहन वाहनों बसों कारों ट्रकों परिवार परिवारों दुकानों मवेशियों पशुओं \
        मोटरसाइकिलों बाइकों ट्रेनों धमाकों हादसों स्थानों বাড়ি* গ্রামে* গাড়ি*";
    pub UNIT = "am pm a.m. p.m. a.m p.m o'clock second minute hour hr day night week month year decade time km kilometre \
        kilometer mile metre meter feet foot ft inch inches cm mm kg tonne acre degree per percent % magnitude rupee dollar \
        बजे मिनट घंटे घंटों दिन दिनों महीने महीनों साल सालों वर्ष वर्षों वर्षीय किलोमीटर मीटर फीट तीव्रता रुपये \
        দিন* বছর* মাস* ঘণ্টা* মিনিট* কিলোমিটার* টাকা* নম্বর";
    /// A number after one of these is a name, an age or a price.
    pub LABEL = "aged age ages class sector ward no. number nh highway route flight platform rs rs. $ £ € ₹ magnitude \
        category phase block उम्र";
    pub VAGUE = "several many some few dozens scores hundreds thousands lakhs millions multiple numerous \
        कई अनेक दर्जनों सैकड़ों हजारों कुछ কয়েক* অনেক* বহু";
    pub NOBODY = "no nobody none no-one";
    pub ONE = "a an another";
    pub OWNER = "his her their its";
    pub FURTHER = "other others another more";
    pub OVER = "over least atleast than crossed crosses passed passes exceeded tops topped অন্তত* কমপক্ষে";
    /// In Hindi and Bengali these follow the number.
    pub AND_OVER = "अधिक ज्यादा ऊपर বেশি";
    pub ROUGHLY = "at more about around nearly almost approximately some estimated further as many up least over than atleast all the অন্তত* কমপক্ষে প্রায় আরও মোট";
    pub INCLUDING = "including include includes included mostly";
    pub AND = "and & और व तथा एवं ও এবং";
    pub AUXILIARY = "was were is are has have had been being be got get also reportedly remain remains still \
        হয়েছে* হন হয় হলেন হল গিয়েছে* গেলেন গেছে* যান যায় হারান হারিয়েছেন";
    pub PREPOSITION = "of in on at by with from to for into onto near under between carrying against off behind \
        की के का में ने को से पर समेत सहित সহ";
    /// These end a clause.
    pub BREAK = "when after while as that said says say told but because before since where whereas until if ; : . । \
        जबकि कि लेकिन";
    pub OTHER_FUNCTION = "the who whom which among or not this these those them all it he she they him \
        critically seriously severely badly grievously slightly fatally allegedly sustained suffered received";
    /// These stand between a subject and its word of harm.
    pub BETWEEN = "declared pronounced brought found later sustained suffered shot";
    pub NOT_ONE = "and were are have they no not nor if whether anyone anybody nobody none who that";
    pub UNCERTAIN = "feared fear fears could may might would will expected likely presumed आशंका अंदेशा আশঙ্কা";

    /// Verbs whose victims come after them.
    pub KILLS = "kill kills killing claims claiming murdering";
    pub INJURES = "injure injures injuring wounds wounding hurts hurting";
    pub KILLED = "killed murdered মৃত হত নিহত মৃত্যু মারা প্রাণ বলি খুন";
    pub INJURED = "injured wounded hurt আহত জখম অগ্নিদগ্ধ";
    /// Words whose victims come before them.
    pub DIED = "died die dies dead death deaths drowned drown drowns perished perish succumbed succumbs succumb lives life \
        bodies body fatalities fatality electrocuted slain gunned mowed charred lynched suicide मौत मौतें मृत्यु मरे मारे मारा मृत जान शव हत्या";
    pub HURT = "injuries injury burns घायल जख्मी झुलस* चोटिल";
    pub MISSING = "missing unaccounted लापता নিখোঁজ";
    pub CASUALTIES = "casualty casualties हताहत হতাহত*";
    /// These count people only next to their number, or before "of".
    pub NOUN = "death deaths lives life bodies body fatalities fatality मौतें शव";
    pub COUNT = "toll संख्या সংখ্যা";
    pub THE_DEAD = "मृतकों मरने मरनेवालों मृतक মৃতের নিহতের";
    pub THE_INJURED = "injury injured wounded घायलों আহতের";
    pub REACHES = "to at is was of now reached reaches touched touches hit hits crossed crosses passed passes exceeded \
        tops topped";
    /// A sentence with one of these tells of some earlier event, or of many.
    pub ELSEWHEN = "ago annually every previous similar separate पिछले";
}
